# As .gitlab-ci.yml. Set the variable FORKJOIN_URL, for the whole group, to the address of the
# handout (for students) or of the course (for grading). The tests come from there.
#
# In a student's repository, `check` runs. In one that holds assignment.yaml and submissions/, the
# class is graded instead.
default:
  image: debian:12
  before_script:
    - apt-get update && apt-get install --yes --no-install-recommends git ca-certificates
    - rm -rf .forkjoin && git clone --depth 1 "${FORKJOIN_URL:?}" .forkjoin

check:
  rules:
    - exists: [assignment.yaml]
      when: never
    - when: on_success
  script: .forkjoin/forkjoin check --from . --junit junit.xml
  allow_failure:
    exit_codes: 3  # Nothing failed, but this runner could not make some check.
  artifacts:
    when: always
    reports:
      junit: junit.xml

shard:
  rules:
    - exists: [assignment.yaml]
  parallel: 4
  variables:
    # A shard with GPU exercises downloads nvcc, and fails rather than grade them without it.
    FORKJOIN_GET_NVCC: "yes"
  script: >-
    .forkjoin/forkjoin grade submissions --assignment assignment.yaml --out parts
    --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL"
  artifacts:
    when: always
    paths: [parts]

merge:
  needs: [shard]
  rules:
    - exists: [assignment.yaml]
      when: always
  script: >-
    .forkjoin/forkjoin grade submissions --assignment assignment.yaml --out results
    --merge parts --junit junit.xml
  artifacts:
    when: always
    paths: [results]
    reports:
      junit: junit.xml
