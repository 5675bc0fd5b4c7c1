"""Reading and writing keys and the other files of the commands."""
