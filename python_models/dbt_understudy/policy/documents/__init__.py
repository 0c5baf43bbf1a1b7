"""From a policy file to sentences, each with a location that a person can look up."""
