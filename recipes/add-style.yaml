# Adds a style to the shipped model. Only the new style's heads learn, so the other eight score exactly as before.
# For a style of your own, change `styles` and `path`. The example table is model-written.
format_version: 1
task: stylex
output_dir: runs/add-style
model: stylex-base
styles:
  - {name: urgency, labels: [urgent, not urgent]}
data:
  - {path: urgency.csv}
seed_stage: {num_train_epochs: 15, learning_rate: 3.0e-3}
