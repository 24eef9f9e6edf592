# A VPC module in the usual style: counted subnets, IDs that pass through locals, and one NAT gateway or one a zone.
terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

variable "zones" {}
variable "private" {}
variable "nat_count" {}
variable "has_public_route" {}
variable "tags" {}

locals {
  vpc_id    = try(aws_vpc.this.id, "")
  addresses = aws_eip.nat[*].id
  tables    = aws_route_table.private[*].id
}

resource "aws_vpc" "this" {
  cidr_block           = "10.0.0.0/16"
  enable_dns_hostnames = true
  tags                 = var.tags
}

resource "aws_subnet" "private" {
  count             = length(var.private)
  vpc_id            = local.vpc_id
  cidr_block        = var.private[count.index].cidr
  availability_zone = var.private[count.index].zone
  tags              = var.tags
}

resource "aws_subnet" "public" {
  for_each          = toset(var.zones)
  vpc_id            = local.vpc_id
  cidr_block        = cidrsubnet("10.0.128.0/20", 4, index(var.zones, each.key))
  availability_zone = each.key
}

resource "aws_internet_gateway" "this" {
  vpc_id = local.vpc_id
}

resource "aws_route_table" "public" {
  vpc_id = local.vpc_id
}

resource "aws_route" "public" {
  count                  = var.has_public_route ? 1 : 0
  route_table_id         = aws_route_table.public.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.this.id
}

resource "aws_route_table_association" "public" {
  for_each       = aws_subnet.public
  subnet_id      = each.value.id
  route_table_id = aws_route_table.public.id
}

resource "aws_eip" "nat" {
  count = var.nat_count
}

resource "aws_nat_gateway" "this" {
  count         = var.nat_count
  allocation_id = local.addresses[count.index]
  subnet_id     = aws_subnet.public[var.zones[count.index]].id
}

resource "aws_route_table" "private" {
  count  = max(var.nat_count, 1)
  vpc_id = local.vpc_id
}

resource "aws_route" "private" {
  count                  = var.nat_count
  route_table_id         = element(aws_route_table.private[*].id, count.index)
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = element(aws_nat_gateway.this[*].id, count.index)
}

resource "aws_route_table_association" "private" {
  count          = length(var.private)
  subnet_id      = element(aws_subnet.private[*].id, count.index)
  route_table_id = element(aws_route_table.private[*].id, count.index)
}

output "vpc_id" {
  value = local.vpc_id
}

output "gateway_id" {
  value = aws_internet_gateway.this.id
}

output "private_subnets" {
  value = aws_subnet.private[*].id
}

output "private_tables" {
  value = local.tables
}
