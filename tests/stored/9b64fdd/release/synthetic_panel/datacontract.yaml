%YAML 1.1
---
apiVersion: v3.1.0
kind: DataContract
id: synthetic_panel
name: synthetic_panel
version: 1.0.0
status: active
tags:
- synthetic
description:
  purpose: 'Synthetic data: no row describes a real person.'
  usage: 'Synthetic data: no row describes a real person.'
  limitations: Not for decisions about individuals, for rare values or extremes, or for joins to real data. report.html says what was tested.
servers:
- server: release
  type: local
  format: parquet
  path: ./data.parquet
customProperties:
- property: release
  value: e15543cd1cdda0eb
- property: policyHash
  value: 44b75a45b98d31db68ae4ffbcf659ab6b5c40e9f8944cf7c4463085221ebd99e
schema:
- name: synthetic_panel
  logicalType: object
  physicalType: table
  description: 'Synthetic data: no row describes a real person.'
  quality:
  - metric: rowCount
    mustBe: 2020
    dimension: completeness
  properties:
  - name: person_id
    logicalType: string
    physicalType: VARCHAR
    required: true
    classification: public
    tags:
    - synthetic
    customProperties:
    - property: sourceSensitivity
      value: high
    - property: sourceCategory
      value: person_id
    - property: role
      value: identifier
    - property: treatment
      value: fake_code
    - property: ruleId
      value: hipaa-514-h
  - name: age
    logicalType: integer
    physicalType: BIGINT
    required: true
    classification: public
    tags:
    - synthetic
    customProperties:
    - property: sourceSensitivity
      value: high
    - property: sourceCategory
      value: age
    - property: role
      value: quasi_identifier
    - property: treatment
      value: synthesise
    - property: treated
      value: capped at 90
    - property: ruleId
      value: hipaa-514-c
  - name: region
    logicalType: string
    physicalType: VARCHAR
    required: true
    classification: public
    tags:
    - synthetic
    customProperties:
    - property: sourceSensitivity
      value: high
    - property: sourceCategory
      value: locality
    - property: role
      value: quasi_identifier
    - property: treatment
      value: synthesise
    - property: ruleId
      value: hipaa-514-b
    quality:
    - metric: invalidValues
      arguments:
        validValues:
        - east
        - north
        - south
        - west
      mustBe: 0
      dimension: conformity
  - name: income
    logicalType: number
    physicalType: DOUBLE
    required: true
    classification: public
    tags:
    - synthetic
    customProperties:
    - property: sourceSensitivity
      value: high
    - property: sourceCategory
      value: income
    - property: role
      value: sensitive
    - property: treatment
      value: synthesise
