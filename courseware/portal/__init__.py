"""The pages that students use. Each module of `views` holds its own URLs."""
