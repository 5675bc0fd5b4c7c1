"""Models of each core's cycles and size, which answer in a millisecond what tools do in minutes."""
