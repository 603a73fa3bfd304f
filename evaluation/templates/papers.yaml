# Figures as the papers print them.
stylex:  # Hayati et al. (2023)
  word_r:  # Table 5, with section 4.2's offensiveness and the introduction's mean
    StyLEx: {politeness: 0.41, sentiment: 0.61, offensiveness: 0.64, anger: 0.45, disgust: 0.43, fear: "0.20", joy: 0.37, sadness: 0.41, mean: 0.44}
  overlap:  # Section 4.2
    IG: {offensiveness: 87.67, fear: 15.78, mean: 37.01}
    StyLEx: {offensiveness: 89.99, fear: 80.43, mean: "56.70"}
  classification:  # Table 1
    in domain:
      plain: {politeness: 67.96, sentiment: 96.52, offensiveness: 97.75, anger: 89.04, disgust: "86.50", fear: 95.66, joy: 88.02, sadness: 88.38}
      StyLEx: {politeness: 65.84, sentiment: 96.59, offensiveness: 97.81, anger: 89.01, disgust: "86.90", fear: 95.63, joy: 88.12, sadness: 88.41}
    out of domain:
      plain: {politeness: 71.45, sentiment: "86.70", offensiveness: 88.62, anger: 77.49, disgust: 74.06, fear: 78.42, joy: "75.20", sadness: 78.37}
      StyLEx: {politeness: 74.18, sentiment: 86.99, offensiveness: "89.00", anger: 77.51, disgust: 74.63, fear: 78.48, joy: 74.26, sadness: 78.71}
  sufficiency:  # Table 3
    in domain:
      IG: {politeness: 43.92, sentiment: 87.18, offensiveness: 84.87, anger: 68.36, disgust: 82.54, fear: 87.82, joy: 45.54, sadness: 70.49}
      StyLEx: {politeness: 63.08, sentiment: 89.39, offensiveness: 91.26, anger: "86.90", disgust: 85.91, fear: "96.10", joy: 83.16, sadness: 87.94}
    out of domain:
      IG: {politeness: 52.89, sentiment: 64.93, offensiveness: 82.93, anger: 53.76, disgust: 71.36, fear: 35.85, joy: 55.49, sadness: 47.83}
      StyLEx: {politeness: 68.19, sentiment: 77.52, offensiveness: 84.75, anger: 73.99, disgust: 75.76, fear: 65.26, joy: 72.71, sadness: 70.95}
cari:  # Yao and Yu (2021)
  injection:  # Table 3
    E&M: {no edit: 50.28, NR: 71.94, RB: 72.01, RCAT: 73.01, CARI: 74.31}
    F&R: {no edit: 51.67, NR: 75.65, RB: 75.67, RCAT: 77.37, CARI: 78.05}
  window:  # Table 4
    E&M: {"0": 68.1, "1": 72.5, "2": 74.2, "3": 74.6, "4": 74.3, "5": 74.5}
    F&R: {"0": 70.5, "1": 74.3, "2": 76.9, "3": 77.5, "4": 76.8, "5": 77.3}
  extrinsic:  # Table 2
    bert-base-uncased:
      original: {irony-a: 71.8, irony-b: 48.6, joy: 69.1, anger: 71.6, sadness: 66.8, fear: 66.9}
      MoNoise: {irony-a: 72.2, irony-b: 48.8, joy: 68.6, anger: 71.7, sadness: 66.4, fear: 66.8}
      RCAT: {irony-a: 72.2, irony-b: 50.2, joy: 69.7, anger: 71.9, sadness: 67.4, fear: 67.1}
      CARI: {irony-a: 72.5, irony-b: 50.9, joy: 70.4, anger: 72.0, sadness: 68.3, fear: 69.2}
    roberta-base:
      original: {irony-a: 72.6, irony-b: 51.2, joy: 71.8, anger: 72.0, sadness: 68.2, fear: 69.8}
      MoNoise: {irony-a: 72.6, irony-b: 51.0, joy: 71.5, anger: 71.7, sadness: 68.0, fear: 69.4}
      RCAT: {irony-a: 73.1, irony-b: 53.3, joy: 72.9, anger: 72.3, sadness: 69.1, fear: 70.5}
      CARI: {irony-a: 73.7, irony-b: 53.8, joy: 73.5, anger: 72.2, sadness: 70.1, fear: 71.4}
