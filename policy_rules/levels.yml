# What each sensitivity level demands. docs/policy.md explains the figures.
low: {min_individuals: 5, max_ks: 0.10, max_attack_excess: 0.08}
medium: {min_individuals: 10, max_ks: 0.05, max_attack_excess: 0.04, max_t: 0.5}
high: {min_individuals: 20, max_ks: 0.03, max_attack_excess: 0.02, max_t: 0.3}
