"""Rules by the hundred, each a little longer than real ones are on average."""


def english_rules(count):
    return [
        f"In service {number:03}, return every amount of money as whole cents, never as a float, "
        "and round only once, when the invoice is finally being printed"
        for number in range(count)
    ]


def chinese_rules(count):
    body = "接口返回的金额一律以分为单位，不要用浮点数，只在最后打印发票的时候做一次四舍五入，其余环节都要保留原值"
    return [f"第{number:03}号服务：{(body * 3)[:133]}" for number in range(count)]
