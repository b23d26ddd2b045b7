"""The templates: chNN_NAME.py holds those of chapter NN. Other files are models that they use."""
