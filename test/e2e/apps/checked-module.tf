# A VPC module in the usual style: counted subnets, the VPC's ID in a local, and lists as outputs.
terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

variable "cidr" {}
variable "zones" {}
variable "private" {}
variable "public" {}

locals {
  vpc_id = try(aws_vpc.this[0].id, "")
}

resource "aws_vpc" "this" {
  count                = 1
  cidr_block           = var.cidr
  enable_dns_hostnames = true
}

resource "aws_subnet" "private" {
  count             = length(var.private)
  vpc_id            = local.vpc_id
  cidr_block        = var.private[count.index]
  availability_zone = element(var.zones, count.index)
}

resource "aws_subnet" "public" {
  for_each          = var.public
  vpc_id            = local.vpc_id
  cidr_block        = each.value
  availability_zone = each.key
}

resource "aws_internet_gateway" "this" {
  vpc_id = local.vpc_id
}

resource "aws_eip" "nat" {}

resource "aws_nat_gateway" "this" {
  allocation_id = aws_eip.nat.id
  subnet_id     = try(values(aws_subnet.public)[0].id, "subnet-1")
}

resource "aws_route_table" "public" {
  vpc_id = local.vpc_id
}

resource "aws_route_table" "private" {
  count  = length(var.private)
  vpc_id = local.vpc_id
}

resource "aws_route" "public" {
  route_table_id         = aws_route_table.public.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.this.id
}

resource "aws_route" "private" {
  count                  = length(var.private)
  route_table_id         = element(aws_route_table.private[*].id, count.index)
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.this.id
}

resource "aws_route_table_association" "public" {
  for_each       = aws_subnet.public
  subnet_id      = each.value.id
  route_table_id = aws_route_table.public.id
}

resource "aws_route_table_association" "private" {
  count          = length(var.private)
  subnet_id      = element(aws_subnet.private[*].id, count.index)
  route_table_id = element(aws_route_table.private[*].id, count.index)
}

output "vpc_id" {
  value = try(aws_vpc.this[0].id, null)
}

output "private_subnets" {
  value = aws_subnet.private[*].id
}

output "public_subnets" {
  value = [for subnet in aws_subnet.public : subnet.id]
}
