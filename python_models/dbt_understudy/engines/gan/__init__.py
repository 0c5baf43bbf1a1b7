"""The `gan` engine: a conditional GAN."""
