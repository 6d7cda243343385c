format: jb-book
root: book/intro
parts:
  - caption: Words
    chapters:
      - file: notebooks/01_one_hot
      - file: notebooks/02_skipgram
      - file: notebooks/03_analogies
      - file: notebooks/04_counts
  - caption: Sentences
    chapters:
      - file: notebooks/05_bags_of_words
      - file: notebooks/06_cnn
      - file: notebooks/07_lstm
      - file: notebooks/08_tree_lstm
  - caption: Evidence
    chapters:
      - file: notebooks/09_sentence_length
      - file: notebooks/10_reproduction
      - file: notebooks/11_inside_the_cnn
  - caption: Practice
    chapters:
      - file: notebooks/12_your_data
      - file: notebooks/13_speed
      - file: notebooks/14_words_and_pictures
      - file: notebooks/15_transformers
  - caption: Using the book
    chapters:
      - file: book/setup
      - file: book/instructors
      - file: book/troubleshooting
      - file: book/glossary
      - file: book/results
      - file: book/bibliography
  - caption: The package
    chapters:
      - file: book/data
      - file: book/vectors
      - file: book/embeddings
      - file: book/parser
      - file: book/classifier
      - file: book/changing-models
      - file: book/error-analysis
      - file: book/transformers
      - file: book/export
      - file: book/experiments
      - file: book/term-project
      - file: book/command-line
      - file: book/performance
      - file: book/torchtext
      - file: book/api
