packages:
  - local: vendor/understudy
