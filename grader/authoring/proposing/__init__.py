"""From a table to a task's folder: describe its columns, propose settings, and try them.

Only `profiling` and `trying` import pandas.
"""
