"""Reading a class list as a teacher saves it."""
