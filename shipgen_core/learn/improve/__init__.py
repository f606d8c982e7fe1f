"""The loop that improves a model on the designs that physics has validated."""
