"""What runs inside the sandbox: load a submission, fit it, predict, and explain what went wrong.

Nothing here is trusted. The submission shares this process and can replace any of it, so the
harness holds no secret, and `grader.grading` checks all that it sends.
"""
