# Regulation (EU) 2024/1689 as amended by Regulation (EU) 2026/1744, summarised in our own words. The amendment moved
# Article 10(5) to Article 4a(1). The Act regulates AI systems, not sharing, and sets no levels:
# this pack protects the kinds of data that it singles out. Use it beside `gdpr`, which Article 2(7) leaves in force.
format: 1
rules:
  - id: ai-act-4a-1-d
    location: Article 4a(1)(d)
    type: prohibition
    summary: Special categories of data that are held to correct bias must not reach other parties.
    categories: [health, biometric, ethnicity, belief, sex_life]
    sensitivity: high
  - id: ai-act-5-1-g
    location: Article 5(1)(g)
    type: prohibition
    summary: Biometric data must not be used to infer race, politics, union membership, beliefs or sex life.
    categories: [biometric]
    sensitivity: high
  - id: ai-act-5-1-d
    location: Article 5(1)(d)
    type: prohibition
    summary: A person's risk of offending must not be predicted from profiling alone.
    categories: [criminal_record]
    sensitivity: high
  - id: ai-act-annex-3-3
    location: Annex III(3)
    summary: Systems that decide on admission to education, or assess learners, are high-risk.
    categories: [education]
    sensitivity: medium
  - id: ai-act-annex-3-4
    location: Annex III(4)
    summary: Systems that decide on hiring, promotion or dismissal are high-risk.
    categories: [employment]
    sensitivity: medium
  - id: ai-act-annex-3-5
    location: Annex III(5)
    summary: Systems that decide on benefits or creditworthiness are high-risk.
    categories: [income, credit, spending, welfare]
    sensitivity: medium
  - id: ai-act-10-2
    location: Article 10(2)
    summary: Record where training data came from, why it was collected and how it was prepared.
    duty: transparency
  - id: ai-act-4a-1-e
    location: Article 4a(1)(e)
    summary: Delete special categories of data once the bias is corrected, or their retention period ends.
    duty: retention
  - id: ai-act-4a-1-a
    location: Article 4a(1)(a)
    summary: Use special categories of data to correct bias only where other data, synthetic data included, would not do.
    duty: purpose
