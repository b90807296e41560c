-- Unlike TRANSFORM, a function can stand beside other columns.
CREATE TEMPORARY TABLE payments (id INT, customer STRING, card STRING, amount DECIMAL(8,2))
ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t';
LOAD DATA LOCAL INPATH 'examples/python-function/payments.tsv' INTO TABLE payments;

CREATE TEMPORARY FUNCTION passes_luhn(STRING) RETURNS BOOLEAN
PROPERTIES ("type" = "PYTHON_UDF", "symbol" = "passes_luhn")
AS $$
def passes_luhn(number):
    if number is None:
        return None
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
$$;

SELECT id, customer, passes_luhn(card), sum(amount) OVER (PARTITION BY customer) FROM payments ORDER BY id;
