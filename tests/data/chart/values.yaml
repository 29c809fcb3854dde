image: shop:1
tier: web
size: 1Gi
extras: true
