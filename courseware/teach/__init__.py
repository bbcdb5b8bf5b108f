"""The pages that instructors and assistants use. Each module of `views` holds its own URLs."""
