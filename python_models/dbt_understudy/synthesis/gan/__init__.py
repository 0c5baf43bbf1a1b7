"""The conditional GAN. Importing its modules loads torch."""
