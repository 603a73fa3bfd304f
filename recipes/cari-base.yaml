# The shipped model: BART with the hybrid injection, trained on open data.
format_version: 1
task: cari
output_dir: runs/cari-base
model: facebook/bart-base
revision: aadd2ab0ae0c8268c7c9693540e9904811f36177
model_options: {dropout: 0.0, attention_dropout: 0.0, activation_dropout: 0.0}  # Slow on a CPU, and one epoch needs none.
lora: {r: 24, lora_alpha: 48}
injection: hybrid
context_window: 2

data:
  # Grammar and register.
  - {corpus: written_formality, guarded: true}
  - {corpus: written_formality, noise: true, guarded: true, max_rows: 2400}
  # Formal text, which must stay.
  - {corpus: written_formality, config: formal, guarded: true, max_rows: 1200}
  - {corpus: written_formality, config: formal, noise: true, guarded: true, max_rows: 600}
  # People's own sentences, with noise.
  - {corpus: goemotions, sift: true, noise: true, guarded: true, max_rows: 6000}
  - {corpus: stanford_politeness, sift: true, noise: true, guarded: true, max_rows: 1200}
  - {corpus: sst, sift: true, noise: true, guarded: true, max_rows: 500}
  - {corpus: tatoeba, noise: true, guarded: true, min_words: 7, max_words: 25, max_rows: 800}
  - {corpus: multilexnorm, config: prose, polish: true, guarded: true}

validation:
  - {corpus: written_formality}

stage:
  num_train_epochs: 1  # About two hours on one core.
  learning_rate: 6.0e-4
  warmup_steps: 35
  eval_steps: 1500
  save_steps: 50
  keep: last
