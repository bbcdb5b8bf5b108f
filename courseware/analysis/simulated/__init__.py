"""The demonstration's simulated class. Its work goes through the real services and grader."""
