# CARI in about a minute, on pairs that ship with the package. It shows the steps; its model is weak.
format_version: 1
task: cari
output_dir: runs/cari-example
model: facebook/bart-base
lora: {r: 8, lora_alpha: 16}
data:
  - {corpus: written_formality, guarded: true, max_words: 10, max_rows: 160}
validation:
  - {corpus: written_formality, max_words: 10, max_rows: 16}
stage: {num_train_epochs: 1, learning_rate: 1.0e-3, per_device_train_batch_size: 8, eval_steps: 0.5}
