# What the popular module can make beside the network of hand-written-aws.tf.
resource "aws_network_acl_rule" "database" {
  for_each       = { in = false, out = true }
  network_acl_id = aws_network_acl.database[0].id
  egress         = each.value
  rule_number    = 100
  rule_action    = "allow"
  protocol       = "-1"
  cidr_block     = "0.0.0.0/0"
}

resource "aws_network_acl" "inline" {
  vpc_id = aws_vpc.this[0].id
  tags   = { note = "$${text} %%{too}", empty = "" }
  ingress {
    rule_no    = 100
    action     = "allow"
    protocol   = "tcp"
    cidr_block = "10.0.0.0/16"
    from_port  = 443
    to_port    = 443
  }
}

resource "aws_db_subnet_group" "database" {
  name_prefix = "shop-"
  subnet_ids  = aws_subnet.database[*].id
}

resource "aws_vpc_dhcp_options" "this" {
  domain_name         = "shop.internal"
  domain_name_servers = ["AmazonProvidedDNS"]
}

resource "aws_vpc_dhcp_options_association" "this" {
  vpc_id          = aws_vpc.this[0].id
  dhcp_options_id = aws_vpc_dhcp_options.this.id
}

resource "aws_route" "partner" {
  route_table_id         = aws_route_table.private[0].id
  destination_cidr_block = "198.51.100.0/24"
  nat_gateway_id         = aws_nat_gateway.this[0].id
}

resource "aws_security_group" "endpoints" {
  name_prefix = "endpoints-"
  vpc_id      = aws_vpc.this[0].id
  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["10.0.0.0/16"]
  }
}
