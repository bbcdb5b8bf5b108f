"""What the class's answers say about the questions, and about what to teach next."""
