"""What any program needs of its machine: errors, files written safely, and processes."""
