"""The `dp_gan` engine: a conditional generator, with every step that reads real rows differentially private."""
