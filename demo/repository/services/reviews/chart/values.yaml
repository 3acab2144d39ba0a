server:
  image:
    repository: registry.example.com/reviews
