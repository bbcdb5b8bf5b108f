"""Making a model task from a spreadsheet."""
