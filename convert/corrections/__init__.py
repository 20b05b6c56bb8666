"""A reviewer's fixes: the file that holds them, and the stages that apply them."""
