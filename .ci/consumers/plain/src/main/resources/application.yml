redis-id:
  cleaner.cron: "* * * * * *"
  tables:
    - ORDER
    - { name: PAYMENT, prefix: P-, layout: millis, mode: buffered }
