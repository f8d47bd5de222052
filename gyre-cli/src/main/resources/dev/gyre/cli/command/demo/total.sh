#!/bin/sh
# Prints the total of an order, in cents. Each line of input is: ITEM QUANTITY UNIT_PRICE
total=0
while read -r _ quantity price; do
  total=$((quantity * price))
done
echo "$total"
