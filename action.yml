name: etcd upgrade repro
description: Run a matrix of etcd upgrade paths on real clusters, and publish its report.
branding: { icon: git-commit, color: purple }

inputs:
  matrix:
    description: Matrix files, folders or names of bundled matrices, one per line.
    required: true
  case:
    description: The one case to run. By default, all cases run.
  options:
    description: More flags for `etcd-repro run`, one per line, such as `--shard=1/4`.
  allow-exec:
    description: Set to true to let the matrix run the commands that it names, as steps or clients.
    default: 'false'
  out:
    description: The folder for the report and the records.
    default: etcd-repro-report
  artifact:
    description: The name of the artifact that holds that folder. Give each job its own.
    default: etcd-repro-report

runs:
  using: composite
  steps:
    - name: Check the matrix, and see which releases it needs
      id: plan
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/scripts/action.sh" plan'
      env:
        REPRO_MATRIX: ${{ inputs.matrix }}
        REPRO_CASE: ${{ inputs.case }}
        REPRO_OPTIONS: ${{ inputs.options }}

    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/etcd-repro-cache
        key: etcd-repro-${{ runner.os }}-${{ runner.arch }}-${{ steps.plan.outputs.releases }}

    - name: Run the cases
      id: run
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/scripts/action.sh" run'
      env:
        REPRO_MATRIX: ${{ inputs.matrix }}
        REPRO_CASE: ${{ inputs.case }}
        REPRO_OPTIONS: ${{ inputs.options }}
        REPRO_ALLOW_EXEC: ${{ inputs.allow-exec }}
        REPRO_OUT: ${{ inputs.out }}
        ETCDREPRO_CACHE: ${{ runner.temp }}/etcd-repro-cache

    # An unexpected verdict is no reason to download again. An error may have left a release out.
    - if: ${{ !cancelled() && steps.run.outputs.judged == 'true' && steps.cache.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/etcd-repro-cache
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - if: ${{ always() && steps.plan.outcome == 'success' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.out }}
        include-hidden-files: true
        overwrite: true
