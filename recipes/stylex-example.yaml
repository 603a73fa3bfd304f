# All three stages in about a minute, on texts that ship with the package. It shows the steps; its model is weak.
format_version: 1
task: stylex
output_dir: runs/stylex-example
model: distilbert/distilroberta-base
lora: {r: 8, lora_alpha: 16}
styles: [sentiment, anger]
data:
  - {corpus: written_styles, max_rows: 250, max_words: 20, balance: true}
validation:
  - {corpus: written_styles, max_rows: 60}
seed_stage: {num_train_epochs: 2, learning_rate: 1.0e-3, head_learning_rate: 2.0e-3, eval_steps: 0.5}
joint_stage: {num_train_epochs: 1, learning_rate: 5.0e-4, eval_steps: 0.5}
