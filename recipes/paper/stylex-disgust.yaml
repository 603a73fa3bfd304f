# Hayati et al. (2023), appendix A.2, for disgust. Checkpoints are chosen on validation rows.
format_version: 1
task: stylex
output_dir: runs/paper/stylex-disgust
model: google-bert/bert-base-uncased
styles: [disgust]
word_loss_weight: 0.8  # The paper's 0.05, for a loss that is summed over a batch of 16.
round_word_scores: true
pseudo_word_weight: 0.5
align_pseudo_words: false
restart_joint_stage: true
choose_thresholds: false
data:
  - {corpus: hummingbird, config: disgust}
  - {corpus: semeval_ec}
seed_stage: {num_train_epochs: 50, learning_rate: 2.0e-5, warmup_steps: 0, eval_steps: 0.02}
joint_stage: {num_train_epochs: 5, learning_rate: 2.0e-5, warmup_steps: 0, eval_steps: 0.2, save_steps: 500}
