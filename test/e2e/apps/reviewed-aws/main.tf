# A root module with none of our constructs. Each variable is an edit that a test reviews.
variable "private" {
  default = [
    { cidr = "10.0.0.0/20", zone = "us-east-2a" },
    { cidr = "10.0.16.0/20", zone = "us-east-2b" },
    { cidr = "10.0.32.0/20", zone = "us-east-2c" },
  ]
}
variable "nat_count" { default = 1 }
variable "has_public_route" { default = true }
variable "tags" { default = {} }
variable "routed_tables" { default = 1 }
variable "attached" { default = [0, 1, 2] }
variable "cluster_subnets" { default = [0, 1] }
variable "node_subnets" { default = [0, 1, 2] }
variable "node_count" { default = 2 }
variable "data_cidr" { default = "10.0.200.0/24" }
variable "data_routes" { default = [] }
variable "reply_ports_from" { default = [1024] }
variable "secret_ranges" {
  default   = ["172.31.77.0/24"]
  sensitive = true
}
variable "group_description" { default = "API" }
variable "secret_routes" { default = 1 }

locals {
  role = "arn:aws:iam::123456789012:role/eks"
}

module "vpc" {
  source           = "./vpc"
  zones            = ["us-east-2a", "us-east-2b", "us-east-2c"]
  private          = var.private
  nat_count        = var.nat_count
  has_public_route = var.has_public_route
  tags             = var.tags
}

resource "aws_ec2_transit_gateway" "hub" {}

resource "aws_ec2_transit_gateway_vpc_attachment" "hub" {
  transit_gateway_id = aws_ec2_transit_gateway.hub.id
  vpc_id             = module.vpc.vpc_id
  subnet_ids         = [for index in var.attached : module.vpc.private_subnets[index]]
}

resource "aws_route" "office" {
  count                  = var.routed_tables
  route_table_id         = module.vpc.private_tables[count.index]
  destination_cidr_block = "192.168.0.0/16"
  transit_gateway_id     = aws_ec2_transit_gateway_vpc_attachment.hub.transit_gateway_id
}

resource "aws_route" "secret" {
  count                  = var.secret_routes
  route_table_id         = aws_route_table.secret.id
  destination_cidr_block = var.secret_ranges[count.index]
  transit_gateway_id     = aws_ec2_transit_gateway_vpc_attachment.hub.transit_gateway_id
}

resource "aws_vpc_endpoint" "s3" {
  vpc_id          = module.vpc.vpc_id
  service_name    = "com.amazonaws.us-east-2.s3"
  route_table_ids = slice(module.vpc.private_tables, 0, var.routed_tables)
}

resource "aws_subnet" "own" {
  for_each          = { data = var.data_cidr, secret = "10.0.210.0/24" }
  vpc_id            = module.vpc.vpc_id
  cidr_block        = each.value
  availability_zone = "us-east-2a"

  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_route_table" "data" {
  vpc_id = module.vpc.vpc_id

  dynamic "route" {
    for_each = var.data_routes
    content {
      cidr_block = route.value
      gateway_id = module.vpc.gateway_id
    }
  }
}

resource "aws_route" "data" {
  route_table_id         = aws_route_table.data.id
  destination_cidr_block = "172.16.0.0/16"
  transit_gateway_id     = aws_ec2_transit_gateway_vpc_attachment.hub.transit_gateway_id
}

resource "aws_route_table" "secret" {
  vpc_id = module.vpc.vpc_id
}

resource "aws_route_table_association" "own" {
  for_each       = { data = aws_route_table.data.id, secret = aws_route_table.secret.id }
  subnet_id      = aws_subnet.own[each.key].id
  route_table_id = each.value
}

resource "aws_network_acl" "private" {
  vpc_id     = module.vpc.vpc_id
  subnet_ids = [module.vpc.private_subnets[0]]
}

resource "aws_network_acl_rule" "all" {
  for_each       = { out = "0.0.0.0/0", in = "10.0.0.0/16" }
  network_acl_id = aws_network_acl.private.id
  egress         = each.key == "out"
  rule_number    = 100
  rule_action    = "allow"
  protocol       = "-1"
  cidr_block     = each.value
}

resource "aws_network_acl_rule" "replies" {
  count          = length(var.reply_ports_from)
  network_acl_id = aws_network_acl.private.id
  rule_number    = 200
  rule_action    = "allow"
  protocol       = "tcp"
  cidr_block     = "0.0.0.0/0"
  from_port      = var.reply_ports_from[count.index]
  to_port        = 65535
}

resource "aws_eks_cluster" "shop" {
  name     = "shop"
  role_arn = local.role

  vpc_config {
    subnet_ids = [for index in var.cluster_subnets : module.vpc.private_subnets[index]]
  }

  # moto does not keep these.
  lifecycle {
    ignore_changes = [bootstrap_self_managed_addons, kubernetes_network_config]
  }
}

resource "aws_eks_node_group" "nodes" {
  cluster_name  = aws_eks_cluster.shop.name
  node_role_arn = local.role
  subnet_ids    = [for index in var.node_subnets : module.vpc.private_subnets[index]]

  scaling_config {
    desired_size = 1
    min_size     = 1
    max_size     = var.node_count
  }

  lifecycle {
    ignore_changes = [remote_access, launch_template]
  }
}

resource "aws_security_group" "api" {
  vpc_id      = module.vpc.vpc_id
  description = var.group_description
}

resource "aws_lb" "api" {
  internal        = true
  security_groups = [aws_security_group.api.id]
  subnets         = slice(module.vpc.private_subnets, 0, 2)
}
