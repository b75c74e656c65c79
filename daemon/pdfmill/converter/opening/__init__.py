"""What kind of file it is, and unpacking, inspecting and cutting it."""
