redis-id:
  cleaner.cron: "* * * * * *"
  recovery:
  tables:
    - ORDER
    - { name: PAYMENT, prefix: P-, mode: buffered }
---
# A map overrides the list, and keeps what it does not give.
redis-id:
  tables:
    payment: { layout: millis }
    ROW_KEY:
