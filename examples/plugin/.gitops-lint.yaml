plugins: [./lint/namespace-without-team.mjs]
rules:
  namespace-without-team:
    options: { label: example.com/team }
