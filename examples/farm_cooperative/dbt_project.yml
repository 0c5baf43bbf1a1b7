name: farm_cooperative
version: "1.0.0"
config-version: 2
profile: farm_cooperative

flags:
  send_anonymous_usage_stats: false
