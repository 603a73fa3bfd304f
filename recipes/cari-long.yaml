# As cari-base, on seven times the pairs and for longer. It needs about 40 GB on a GPU; for less, lower the batch size.
format_version: 1
task: cari
output_dir: runs/cari-long
model: facebook/bart-base
revision: aadd2ab0ae0c8268c7c9693540e9904811f36177
model_options: {dropout: 0.05, attention_dropout: 0.0, activation_dropout: 0.0}
lora: {r: 28, lora_alpha: 56}  # The highest rank at which the adapter stays under 12 MB.
injection: hybrid
context_window: 2

data:
  # Grammar and register.
  - {corpus: written_formality, guarded: true, repeat: 4}
  - {corpus: written_formality, noise: true, guarded: true, repeat: 2}
  # Formal text, which must stay.
  - {corpus: written_formality, config: formal, guarded: true, repeat: 2}
  - {corpus: written_formality, config: formal, noise: true, guarded: true, repeat: 2}
  # People's own sentences, with new noise at each repeat.
  - {corpus: goemotions, sift: true, noise: true, guarded: true, repeat: 4}
  - {corpus: stanford_politeness, sift: true, noise: true, guarded: true, repeat: 2}
  - {corpus: sst, sift: true, noise: true, guarded: true}
  - {corpus: tatoeba, noise: true, guarded: true, min_words: 6, max_rows: 30000}
  - {corpus: multilexnorm, config: prose, polish: true, guarded: true}

validation:
  - {corpus: written_formality, config: hard}

stage:
  num_train_epochs: 2
  learning_rate: 1.0e-3
  per_device_train_batch_size: 192
  save_steps: 500
  keep: last  # The validation references paraphrase more than the guards allow, so their loss is a poor guide.
