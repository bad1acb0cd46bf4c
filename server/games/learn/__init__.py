"""The course for someone who has never played chess."""
