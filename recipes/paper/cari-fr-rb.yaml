# Yao and Yu (2021), section 4: RB on GYAFC's family_relationships. It needs your own copy of GYAFC.
format_version: 1
task: cari
output_dir: runs/paper/cari-fr-rb
model: google-bert/bert-base-cased
injection: rb
num_beams: 4
data:
  - {corpus: gyafc, config: family_relationships}
validation:
  - {corpus: gyafc, config: family_relationships}
# The paper does not say where its 100,000 formal sentences came from.
back_translation:
  - {corpus: tatoeba, min_words: 5, max_rows: 100000}
stage:
  max_steps: 20000
  learning_rate: 1.0e-5
  per_device_train_batch_size: 32
  warmup_steps: 0
  eval_steps: 1000
  save_steps: 1000
  early_stopping_patience: 10  # About two epochs.
