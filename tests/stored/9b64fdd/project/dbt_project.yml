# The clinic's own project.
name: clinic
version: "1.0.0"
profile: clinic
flags:
  send_anonymous_usage_stats: false
