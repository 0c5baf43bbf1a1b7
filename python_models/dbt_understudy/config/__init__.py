"""What the user and the policy declare about a model, parsed into frozen records."""
