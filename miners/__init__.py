"""The algorithms, usable as a library. They open no files and print nothing."""
