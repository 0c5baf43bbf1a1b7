"""From a network's draws to finished rows."""
