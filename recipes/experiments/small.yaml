# Every experiment at a size for two cores: a distilled encoder, BART with LoRA, and samples of the corpora.
format_version: 1
name: small
draws: 500

stylex:
  encoder: distilbert/distilroberta-base
  other_encoders: [sentence-transformers/all-MiniLM-L6-v2]
  other_encoder_styles: [anger]
  corpora:
    politeness:
      original: {corpus: stanford_politeness, config: wikipedia, max_rows: 2500, max_words: 60}
      out_of_domain: {corpus: stanford_politeness, config: stack_exchange, max_words: 60}
    sentiment: {original: {corpus: sst, max_rows: 2500}, out_of_domain: {corpus: amazon}}
    offensiveness: {original: {corpus: davidson, max_rows: 2500}, out_of_domain: {corpus: offenseval}}
    anger: &emotion {original: {corpus: semeval_ec, max_rows: 2500}, out_of_domain: {corpus: goemotions}}
    disgust: *emotion
    fear: *emotion
    joy: *emotion
    sadness: *emotion
  paper_split: false
  test_rows: 600
  explained_rows: 1500
  gradient_steps: 20
  word_loss_weight: 0.8  # The paper's 0.05, for a loss that is summed over a batch of 16.
  word_loss_weights: [10, 160]
  seed_stage: {num_train_epochs: 8, learning_rate: 5.0e-5, head_learning_rate: 1.0e-3, eval_steps: 1000, save_steps: 300, keep: last}
  joint_stage: {num_train_epochs: 2, learning_rate: 5.0e-5, per_device_train_batch_size: 32, eval_steps: 1000, save_steps: 300, keep: last}
  shipped: stylex-base
  sweep:
    encoder: sentence-transformers/all-MiniLM-L6-v2
    max_rows: 600
    seed_stage: {num_train_epochs: 6, learning_rate: 1.5e-4, head_learning_rate: 2.0e-3, eval_steps: 1000, save_steps: 300, keep: last}
    joint_stage: {num_train_epochs: 2, learning_rate: 1.5e-4, head_learning_rate: 2.0e-3, eval_steps: 1000, save_steps: 300, keep: last}

cari:
  model: facebook/bart-base
  model_options: {dropout: 0.0, attention_dropout: 0.0, activation_dropout: 0.0}
  lora: {r: 16, lora_alpha: 32}
  num_beams: 1
  domains:
    open:
      data:
        - {corpus: written_formality, max_rows: 4800, max_words: 40}
        - {corpus: tatoeba, noise: true, min_words: 7, max_words: 25, max_rows: 1600}
      validation: {corpus: written_formality, config: hard}
      tests:
        written: {corpus: written_formality}
        RoCS-MT: {corpus: rocs_mt}
  shares: [0.15]
  windows: [0, 4]
  window_share: 0.15
  sweep_rows: 150
  stage: {num_train_epochs: 1, learning_rate: 6.0e-4, eval_steps: 1000, save_steps: 200, keep: last}

tweets:
  encoders: [google-bert/bert-base-uncased]
  tasks: [irony-a, irony-b]
  train_rows: 1500
  stage: {num_train_epochs: 3, learning_rate: 4.0e-5, per_device_train_batch_size: 32, eval_steps: 1000, save_steps: 300, keep: last}
