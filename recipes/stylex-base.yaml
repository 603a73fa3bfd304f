# The shipped model: eight styles on one encoder.
format_version: 1
task: stylex
output_dir: runs/stylex-base
model: distilbert/distilroberta-base
revision: fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b
model_options: {attention_probs_dropout_prob: 0.0}  # It slows a CPU down, and hidden dropout stays.
lora: {r: 32, lora_alpha: 64}
styles: [politeness, sentiment, offensiveness, anger, disgust, fear, joy, sadness]
word_loss_weight: 10  # 3 and 0.8 are no better on validation rows: see docs/stylex-paper.md.
pseudo_word_weight: 0.3
pseudo_label_weight: 0.1
max_false_alarms: 0.1  # Many of the calm validation texts were written to mislead.

data:
  # Marked words. People's marks are repeated, so that the pseudo-labels do not drown them.
  - {corpus: hummingbird, repeat: 4}
  - {corpus: hummingbird, config: processed, repeat: 3}
  - {corpus: written_styles, repeat: 3, word_weight: 0.3}
  # Sentence labels. `absent` adds negatives from a domain where the style hardly occurs.
  - {corpus: sst, absent: [offensiveness]}
  - {corpus: sst, config: graded, max_words: 12, max_rows: 12000, balance: true}
  - {corpus: offenseval, max_words: 45, max_rows: 8000, balance: true}
  - {corpus: davidson, max_rows: 1000, balance: true}
  - {corpus: goemotions, config: broad, max_rows: 11000, balance: true}
  - {corpus: stanford_politeness, config: graded, max_words: 30, max_rows: 2700, balance: true, absent: [offensiveness, fear]}

validation:
  - {corpus: hummingbird}
  - {corpus: written_styles}
  - {corpus: sst}
  - {corpus: offenseval}
  - {corpus: semeval_ec}

seed_stage: {num_train_epochs: 3, learning_rate: 5.0e-4, head_learning_rate: 1.0e-3, eval_steps: 0.5, keep: last}
joint_stage:
  num_train_epochs: 1
  learning_rate: 4.0e-4
  head_learning_rate: 5.0e-4
  per_device_train_batch_size: 32
  eval_steps: 0.5
  keep: last  # E-c chooses thresholds only, and so no checkpoint.

# Sentiment and offensiveness need more of their own labels than the joint stage gives. The rest is a reminder.
final_data:
  - {corpus: sst}
  - {corpus: sst, config: phrases, min_words: 4, max_words: 16, max_rows: 14000}
  - {corpus: sst, config: graded, max_words: 8, max_rows: 1500, balance: true}
  - {corpus: offenseval, max_words: 45, max_rows: 4500}
  - {corpus: goemotions, config: broad, max_rows: 1500, balance: true}
  - {corpus: hummingbird}
  - {corpus: hummingbird, config: processed}
  - {corpus: written_styles, word_weight: 0.3}
final_stage:
  num_train_epochs: 1
  learning_rate: 3.0e-4
  head_learning_rate: 3.0e-4
  per_device_train_batch_size: 32
  eval_steps: 1000
  keep: last
